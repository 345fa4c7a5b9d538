// A cube or a table as the page offers it: its dimensions, their drill paths, and its measures.
import { call } from '../api.js';
import { isNumeric } from './numbers.js';

const LEVELS = [
  { suffix: 'year', title: 'Year', finer: 'quarter' },
  { suffix: 'quarter', title: 'Quarter', finer: 'yearmonth', coarser: 'year', show: (value) => value.replace(/\d$/, ' Q$&') },
  { suffix: 'yearmonth', title: 'Month', finer: 'day', coarser: 'quarter', show: (value) => value.replace(/\d\d$/, '-$&') },
  { suffix: 'week', title: 'Week', finer: 'day', coarser: 'year' },
  { suffix: 'day', title: 'Day', finer: 'hour', coarser: 'yearmonth' },
  { suffix: 'hour', title: 'Hour', coarser: 'day', only: 'TIMESTAMP', show: (value) => value.replace(/:00$/, '') },
];
const FUNCTIONS = { sum: 'Sum of', avg: 'Average of', min: 'Lowest', max: 'Highest', distinct: 'Number of different' };

const described = new Map();
const same = (left, right) => left?.toLowerCase() === right?.toLowerCase();

export function title(name) {
  return name.replaceAll('_', ' ').replace(/^./u, (first) => first.toUpperCase());
}

export function measureTitle({ func, field }) {
  if (!field) return 'Number of rows';
  return func ? `${FUNCTIONS[func] ?? title(func)} ${field.replaceAll('_', ' ')}` : title(field);
}

export class Table {
  static load(name) {
    if (!described.has(name)) {
      const loading = call('table', { table: name }).then((description) => new Table(name, description));
      loading.catch(() => described.delete(name));
      described.set(name, loading);
    }
    return described.get(name);
  }

  /** Rights and definitions change, so each screen asks anew. */
  static forgetAll() {
    described.clear();
  }

  constructor(name, { columns, time, periods, hierarchies, restricted }) {
    Object.assign(this, { name, columns, time, periods, restricted });
    const paths = [...hierarchies.map(({ levels }) => levels), [...periods, `${time}_yearmonth`]];
    this.isCube = columns.some(({ role }) => role !== 'column');
    const plain = columns.filter(({ role }) => role === 'column' || role === 'dimension');
    const dates = plain.filter(({ type }) => type === 'DATE' || type === 'TIMESTAMP');
    this.dimensions = plain.flatMap((column) => {
      const own = { name: column.name, column: column.name, title: title(column.name), hint: column.comment };
      if (!dates.includes(column)) return { ...own, ...neighbours(column.name, paths) };
      return [{ ...own, isDate: true, title: dates.length === 1 ? 'Date' : own.title }, ...this.#levels(column, dates.length === 1)];
    });
  }

  #levels(column, isOnlyDate) {
    const name = (suffix) => suffix && `${column.name}_${suffix}`;
    return LEVELS
      .filter(({ only = column.type, suffix }) => only === column.type && !this.has(name(suffix)))
      .map((level) => ({
        name: name(level.suffix),
        column: column.name,
        isLevel: true,
        title: isOnlyDate ? level.title : `${title(column.name)}: ${level.title.toLowerCase()}`,
        hint: isOnlyDate && !/^(day|date|time)$/i.test(column.name) && title(column.name),
        finer: name(level.finer),
        coarser: name(level.coarser),
        show: level.show,
      }));
  }

  has(column) {
    return this.columns.some(({ name }) => same(name, column));
  }

  dimension(name) {
    return this.dimensions.find((each) => same(each.name, name));
  }

  dimensionTitle(name) {
    return this.dimension(name)?.title ?? title(name);
  }

  /** A dimension's value as it is shown. */
  valueText(name, value) {
    if (value === null) return '(no value)';
    return value === '' ? '(empty)' : this.dimension(name)?.show?.(value) ?? value;
  }

  isTime(name) {
    return Boolean(this.time) && [this.time, ...this.periods].includes(this.dimension(name)?.column);
  }

  /** Each is an aggregate of an olap request, with a hint. */
  get measures() {
    if (this.isCube) {
      return this.columns.filter(({ role }) => role !== 'dimension').map(({ name, comment }) => ({ field: name, hint: comment }));
    }
    const functions = ({ type }) => (isNumeric(type) ? Object.keys(FUNCTIONS) : ['distinct']);
    return [{ func: 'count' }, ...this.columns.flatMap((column) => functions(column).map((func) => ({ func, field: column.name })))];
  }
}

/** Along the first path that has the dimension: a hierarchy, or the cube's periods down to months. */
function neighbours(name, paths) {
  const levels = paths.find((each) => each.some((level) => same(level, name))) ?? [];
  const at = levels.findIndex((level) => same(level, name));
  return { finer: levels[at + 1], coarser: levels[at - 1] };
}
