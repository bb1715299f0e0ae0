// A client of the operator's API, which the inspector and the command line use.
export type * from "./model.js";
export { Operator, type OperatorOptions } from "./operator.js";
