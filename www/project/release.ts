import { version } from "../../package.json";

/** The version of Polytopic, which stored projects and training operations record. */
export const RELEASE: string = version;
