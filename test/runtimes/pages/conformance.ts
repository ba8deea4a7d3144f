import * as restride from "restride";
import { runSuite } from "../../conformance/run.js";

export default async function conformance(casesBySuite) {
  const reports = {};
  for (const suite in casesBySuite) reports[suite] = await runSuite(restride, suite, casesBySuite[suite]);
  return { backend: restride.backend(), ...reports };
}
