// Each template makes a report's definition from what a table offers.
import { measureTitle } from '../model/table.js';

export const TEMPLATES = {
  Blank: () => ({ filters: [], tiles: [] }),
  Overview(table) {
    const { measures, first, period, category, filters, tile } = parts(table, 'yearmonth');
    return {
      filters,
      tiles: [
        tile('At a glance', 12, 2, { show: 'figure', measures }),
        period && tile('Over time', category ? 7 : 12, 4, { show: 'line', measures: [first], rows: [period.name] }),
        category && tile(`By ${category.title.toLowerCase()}`, period ? 5 : 12, 4, { show: 'bar', measures: [first], rows: [category.name] }),
        category && tile('In detail', 12, 4, { measures, rows: [category.name] }),
      ].filter(Boolean),
    };
  },
  'Year by year'(table) {
    const { measures, period, filters, tile } = parts(table, 'year');
    if (!period) throw new Error('This template needs data with a date.');
    const compare = table.time ? 'YEAR' : undefined;
    return {
      filters,
      tiles: measures.flatMap((measure) => [
        tile(measureTitle(measure), 7, 4, { show: 'bar', measures: [measure], rows: [period.name] }),
        tile('In numbers', 5, 4, { measures: [measure], rows: [period.name], compare }),
      ]),
    };
  },
};

function parts(table, level) {
  const measures = table.measures.filter(({ func }) => !func || func === 'count' || func === 'sum').slice(0, 3).map(({ func, field }) => ({ func, field }));
  const date = table.dimensions.find(({ name, isDate }) => isDate && (!table.time || name === table.time));
  const categories = table.dimensions.filter(({ name, isDate, isLevel }) => !isDate && !isLevel && !table.isTime(name));
  const category = categories.find(({ name }) => table.columns.some((each) => each.name === name && each.type === 'VARCHAR')) ?? categories[0];
  return {
    measures,
    first: measures[0],
    period: date && table.dimension(`${date.name}_${level}`),
    category,
    filters: [date, category].filter(Boolean).map(({ name }) => ({ dim: name })),
    tile: (title, width, height, view) => ({ title, width, height, view: { table: table.name, ...view } }),
  };
}
