export function placeEntity([
  code,
  name,
  province,
  population,
  area,
  capital,
  founded,
  location,
  postcode,
  summary,
]: string[]) {
  const [latitude, longitude] = location!.split(',');
  return {
    key: { path: [{ kind: 'Place', name: code }] },
    properties: {
      name: { stringValue: name },
      province: { stringValue: province },
      population: { integerValue: Number(population) },
      area: { doubleValue: Number(area) },
      capital: { booleanValue: capital === 'true' },
      founded: { timestampValue: { seconds: Date.parse(founded!) / 1000 } },
      location: { geoPointValue: { latitude: Number(latitude), longitude: Number(longitude) } },
      postcode: { stringValue: postcode },
      summary: { stringValue: summary },
    },
  };
}
