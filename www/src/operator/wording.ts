// Shared with the command line, and no part of the package's exports.
export * from "../../../pkg/src/operator/wording";
