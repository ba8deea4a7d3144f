export function copyRun(source: usize, target: usize, bytes: usize): void {
  memory.copy(target, source, bytes);
}
