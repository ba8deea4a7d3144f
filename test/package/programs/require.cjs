const restride = require("restride");
const { example } = require("./example.js");

console.log(example(restride));
