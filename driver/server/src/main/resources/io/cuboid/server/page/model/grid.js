// An answer's rows, laid out as cells under row and column headings.
import { compare } from './numbers.js';
import { axes, outputs } from './view.js';

/** The heading of the grand total. A heading is the values of the dimensions that it groups by. */
export const TOTAL = [];

export const keyOf = JSON.stringify;

export class Grid {
  #cells = new Map();

  constructor(view, table, answer) {
    const { rows, columns } = axes(view);
    const width = rows.length + columns.length;
    Object.assign(this, { table, rowDimensions: rows, columnDimensions: columns });
    this.outputs = outputs(view, table).map((output, index) => ({ ...output, index, type: answer.columns[width + index].type }));
    const placed = answer.rows.map((values) => {
      // The last column has a 1 bit for each dimension that the row is a total over.
      const bits = width ? BigInt(values.at(-1)) : 0n;
      const kept = (from, to) => values.slice(from, to).filter((_, at) => !((bits >> BigInt(width - 1 - from - at)) & 1n));
      return { row: kept(0, rows.length), column: kept(rows.length, width), numbers: values.slice(width) };
    });
    placed.forEach(({ row, column, numbers }) => this.#cells.set(keyOf([row, column]), numbers));
    this.isEmpty = !placed.some(({ row, column }) => row.length + column.length === width);
    this.rows = headings(placed, 'row', 'column', view.sort && this.#order(view.sort));
    this.columns = headings(placed, 'column', 'row');
  }

  /** The number's text, null for NULL, and undefined where there are no rows. */
  value(row, column, output) {
    return this.#cells.get(keyOf([row, column]))?.[output.index];
  }

  get leafRows() {
    return this.rows.filter((row) => row.length === this.rowDimensions.length);
  }

  get leafColumns() {
    return this.columns.filter((column) => column.length === this.columnDimensions.length);
  }

  text(heading, dimensions) {
    return heading.map((value, at) => this.table.valueText(dimensions[at], value)).join(' · ');
  }

  #order({ by, column = TOTAL, desc }) {
    const output = this.outputs.find(({ name }) => name === by);
    return output && ((left, right) => {
      const [first, second] = [left, right].map((row) => this.value(row, column, output) ?? null);
      if (first === null || second === null) return (first === null) - (second === null);
      return desc ? compare(second, first) : compare(first, second);
    });
  }
}

/** Each total follows its parts. These keep the server's order, which the other direction's totals show. */
function headings(placed, direction, other, order) {
  const parts = new Map();
  const add = (heading) => {
    if (parts.has(keyOf(heading))) return;
    parts.set(keyOf(heading), []);
    if (heading.length === 0) return;
    add(heading.slice(0, -1));
    parts.get(keyOf(heading.slice(0, -1))).push(heading);
  };
  add(TOTAL);
  [...placed.filter((cell) => cell[other].length === 0), ...placed].forEach((cell) => add(cell[direction]));
  const listed = (heading) => {
    const own = parts.get(keyOf(heading));
    return [...(order ? own.sort(order) : own).flatMap(listed), heading];
  };
  return listed(TOTAL);
}
