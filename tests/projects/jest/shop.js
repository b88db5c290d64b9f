const ms = require("ms");

exports.total = (price, tax) => price - tax;

exports.label = (count) => ms(count * 12);
