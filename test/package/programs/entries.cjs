// Prints those of its arguments for which `require` and `import` give the very same exports.
Promise.all(
  process.argv.slice(2).map(async (name) => {
    const required = require(name);
    const imported = Object.entries(await import(name));
    return imported.length > 0 && imported.every(([key, value]) => required[key] === value) ? [name] : [];
  }),
).then((names) => console.log(JSON.stringify(names.flat())));
