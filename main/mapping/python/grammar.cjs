// Only `require` can load late without waiting, and most jobs never need the grammar's tables.
exports.loadParser = () => require('@lezer/python').parser.configure({ strict: true });
