export { bounds } from "./bounds";
export { countTrue, truePositions } from "./mask";
