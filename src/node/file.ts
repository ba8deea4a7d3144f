// This public type stands apart so that the package's declarations need no types of Node.

/** A file descriptor, or an object that has one, as a FileHandle does. */
export type File = number | { fd: number };
