// The script of every worker of an encoder.
import * as encoder from "../encoder/commands.js";
import * as bindings from "../generated/encoder.js";
import { serveMessages } from "./serve.js";

serveMessages({ bindings, areas: { encoder } });
