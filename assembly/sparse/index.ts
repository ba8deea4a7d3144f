export { sortByColumn, widen } from "./entries";
export { scan } from "./scan";
