longshore: 1
kind: City
key: { from: id, type: id }
properties:
  name: { from: name, type: string }
  n: { from: n, type: integer }
