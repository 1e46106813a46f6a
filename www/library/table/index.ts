export type * from "./documents.js";
export { Table } from "./table.js";
export type * from "./types.js";
