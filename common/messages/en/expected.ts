/** What is said of a value that cannot be used. */
export const expected = {
  address: 'Expected HOST:PORT',
  project: 'Expected a project ID',
  database: 'Expected lower-case letters, digits and hyphens',
  namespace: 'Expected up to 100 letters, digits, dots, hyphens and underscores',
  zone: 'Expected a time zone such as Asia/Shanghai or +08:00',
  delimiter: 'Expected one punctuation mark or "tab"',
  kind: 'Name a kind, or use --all-kinds',
  filter: 'Expected a filter',
  columnType: 'Expected COLUMN=TYPE',
  size: 'Expected something like 500KB',
  time: 'Expected something like 90s, 30m or 2h',
};
