import { remote } from "../engine/remote.js";
import type * as commands from "./commands.js";

export const call = remote<typeof commands>("corpus");
