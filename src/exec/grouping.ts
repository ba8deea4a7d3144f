import type { Task } from "./executor.js";

export function groupedTasks(tasks: readonly Task[]): readonly Task[] {
  return tasks;
}
