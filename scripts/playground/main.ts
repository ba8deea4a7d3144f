// `npm run playground`: serves the page on this machine, until it is stopped.
import { CROSS_ORIGIN_ISOLATED, withSite } from "../../test/runtimes/browser.js";
import { playgroundFiles } from "./files.js";

// An isolated page has the finer clock.
await withSite({ files: playgroundFiles(), headers: CROSS_ORIGIN_ISOLATED }, (url) => {
  console.log(`The playground is at ${url.replace("127.0.0.1", "localhost")} (Ctrl-C stops it)`);
  return new Promise(() => {});
});
