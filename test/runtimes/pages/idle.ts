import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import pool from "./pool.js";

/** The share of one core that the process uses while it waits. A worker that spins would make it 1. */
export default async function idle() {
  await pool();
  await sleep(300);
  const before = process.cpuUsage();
  await sleep(1000);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}
