// A client of the operator's API, which the inspector and the command line use.
export * from "./model.js";
export { Operator, type OperatorOptions } from "./operator.js";
