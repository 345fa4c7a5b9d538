// A view is what the address and a report's tile hold; see docs/page.md. Views are never changed in place.
import { measureTitle } from './table.js';

export const DISPLAYS = { table: 'Table', line: 'Line', bar: 'Bar', pie: 'Pie', figure: 'Figure' };
const UNITS = { YEAR: 'year', QUARTER: 'quarter', MONTH: 'month', WEEK: 'week', DAY: 'day' };

const quoted = (name) => `"${name.replaceAll('"', '""')}"`;
const isText = (value) => typeof value === 'string';

export function isListOf(list, test) {
  return Array.isArray(list) && list.every(test);
}

export function areFilters(filters) {
  return isListOf(filters, (filter) => isText(filter?.dim));
}

/** Fills in what a written view leaves out. */
export function complete(written) {
  const view = { rows: [], columns: [], measures: [], filters: [], show: 'table', ...written };
  const sound = isText(view.table) && Object.hasOwn(DISPLAYS, view.show) && areFilters(view.filters)
    && [view.rows, view.columns].every((names) => isListOf(names, isText))
    && isListOf(view.measures, (measure) => isText(measure?.field ?? measure?.func));
  if (!sound) {
    throw new Error('This view is not well formed: it needs a table, lists of rows, columns, measures and filters, and a known display.');
  }
  return view;
}

/** The dimensions that the display has room for. */
export function axes({ rows, columns, show }) {
  return { rows: show === 'figure' ? [] : rows, columns: show === 'figure' || show === 'pie' ? [] : columns };
}

/** A filter that is yet to be given values keeps everything. */
export function isSet(filter) {
  return Object.entries(filter).some(([key, value]) => key !== 'dim' && value !== undefined);
}

/** The view under those of a report's filters that its table has a dimension for. */
export function under(shared, view, table) {
  return { ...view, filters: [...view.filters, ...shared.filter((filter) => isSet(filter) && table.dimension(filter.dim))] };
}

/** What a view can be compared by, with a label for each: the calendar's units, and the cube's own periods. */
export function units(table) {
  return new Map([...Object.entries(UNITS), ...table.periods.map((name) => [name, name.replaceAll('_', ' ')])]);
}

export function canCompare(view, table) {
  const { rows, columns } = axes(view);
  return [...rows, ...columns, ...view.filters.filter(isSet).map(({ dim }) => dim)].some((name) => table.isTime(name));
}

/** The numbers of each cell: the measures, each followed by its earlier value and its change if they are compared. */
export function outputs(view, table) {
  const period = canCompare(view, table) && units(table).get(view.compare);
  return view.measures.flatMap((measure) => {
    const { func, field, percent } = measure;
    const name = [func, field].filter(Boolean).join('_');
    const own = { measure, percent, role: 'value', title: measureTitle(measure), name, aggregate: { func, field } };
    if (!period) return own;
    const now = quoted(field);
    const then = `PERIOD_AGO(${now}, 1, ${Object.hasOwn(UNITS, view.compare) ? view.compare : quoted(view.compare)})`;
    return [
      own,
      { ...own, role: 'earlier', title: `A ${period} earlier`, name: `${name}_${period.replaceAll(' ', '_')}_earlier`, aggregate: { field: then } },
      { ...own, role: 'change', title: 'Change', name: `${name}_change`, aggregate: { field: `(${now} - ${then}) / abs(${then})` } },
    ];
  });
}

/** The olap request. Its totals are computed from the facts, so the page never adds anything up. */
export function request(view, table, totals) {
  const { rows, columns } = axes(view);
  const taken = new Set([...rows, ...columns].map((name) => name.toLowerCase()));
  const unused = (name) => {
    if (taken.has(name.toLowerCase())) return unused(`${name}_`);
    taken.add(name.toLowerCase());
    return name;
  };
  const aggregate = outputs(view, table).map((output) => ({ ...output.aggregate, alias: unused(output.name) }));
  return { group: rows, across: columns, aggregate, slice: view.filters.filter(isSet), totals };
}

/** The dimension one step `finer` or `coarser`, unless the view has it already. */
export function step(view, table, name, direction) {
  const next = table.dimension(name)?.[direction];
  const found = next && table.dimension(next)?.name;
  return found && ![...view.rows, ...view.columns].includes(found) ? found : undefined;
}

export function swapped(view, name, other) {
  const swap = (names) => names.map((each) => (each === name ? other : each));
  return { ...view, rows: swap(view.rows), columns: swap(view.columns), sort: undefined };
}

/** Shows the parts of one value. */
export function drilled(view, table, name, value) {
  const filters = [...view.filters.filter(({ dim }) => dim !== name), { dim: name, value: [value] }];
  return { ...swapped(view, name, step(view, table, name, 'finer')), filters };
}

/** Goes one level up, and lifts the filter that drilling down from there has left. */
export function rolledUp(view, table, name) {
  const coarser = step(view, table, name, 'coarser');
  const filters = view.filters.filter(({ dim, value, op }) => dim !== coarser || op || value?.length !== 1);
  return { ...swapped(view, name, coarser), filters };
}
