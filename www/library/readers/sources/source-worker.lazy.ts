// The script of the workers that read sources.
import { setFileUrls } from "../../engine/assets.js";
import { getParentPort } from "../../engine/host.js";
import { describeReadError } from "../source.js";
import type { SourceRequest, SourceResponse } from "./protocol.js";
import { readSource } from "./read-source.js";

const port = getParentPort();
port.addEventListener("message", ({ data }: MessageEvent<SourceRequest>) => {
  if (data.fileUrls) setFileUrls(data.fileUrls);
  void readSource(data)
    .catch((error: unknown) => ({ error: describeReadError(data.path, error) }))
    .then((response: SourceResponse) => port.postMessage(response));
});
