export { accumulate } from "./accumulate";
