// The lists of a view's measures, rows, columns and filters.
import { measureTitle, title } from '../model/table.js';
import { canCompare, rolledUp, step, swapped, under, units } from '../model/view.js';
import { requestAccess } from '../result/restricted.js';
import { h, select, signButton } from '../ui/dom.js';
import { field } from '../ui/form.js';
import { menuButton } from '../ui/menu.js';
import { filterChips, filterChoices } from './filters.js';

export function shelves(view, table, shared, change) {
  const setFilters = (filters) => change({ ...view, filters });
  return [
    shelf('Measures', 'Add a measure', () => measureChoices(view, table, change), view.measures.map((each) => measureChip(each, view, change))),
    axisShelf('Rows', 'rows', 'columns', view, table, change),
    axisShelf('Columns', 'columns', 'rows', view, table, change),
    shelf('Filters', 'Add a filter', () => filterChoices(view.filters, [table], setFilters), filterChips(view.filters, [table], setFilters, true)),
    table.time && comparison(view, table, canCompare(under(shared, view, table), table), change),
  ];
}

function shelf(name, adding, choices, chips) {
  return h('section.shelf', { 'aria-label': name },
    h('header', {}, h('h2', {}, name), menuButton('+ Add', adding, 'quiet', choices)), chips);
}

function measureChoices(view, table, change) {
  const unused = table.measures.filter(({ func, field: name }) => !view.measures.some((each) => each.func === func && each.field === name));
  return [
    ...unused.map(({ hint, ...measure }) =>
      ({ text: measureTitle(measure), hint, choose: () => change({ ...view, measures: [...view.measures, measure] }) })),
    ...table.restricted.map((column) => ({
      text: title(column.name),
      hint: column.requested ? 'Restricted; requested' : 'Restricted; request access',
      choose: () => requestAccess(table, column),
    })),
  ];
}

function measureChip(measure, view, change) {
  const name = measureTitle(measure);
  const replace = (...others) => change({ ...view, measures: view.measures.flatMap((each) => (each === measure ? others : each)) });
  const choices = () => [
    { text: measure.percent ? 'Show as a number' : 'Show as a percentage', choose: () => replace({ ...measure, percent: !measure.percent || undefined }) },
    measure !== view.measures[0] && { text: 'Move to the front', choose: () => change({ ...view, measures: inFront(view.measures, measure) }) },
  ];
  return h('div.chip', {}, menuButton(name, `${name}: options`, 'face', choices), signButton('×', `Remove ${name}`, () => replace()));
}

function inFront(list, item) {
  return [item, ...list.filter((each) => each !== item)];
}

function axisShelf(name, axis, otherAxis, view, table, change) {
  const choices = () => table.dimensions
    .filter((each) => !each.isDate && ![...view.rows, ...view.columns].includes(each.name))
    .map((each) => ({ text: each.title, hint: each.hint, choose: () => change({ ...view, [axis]: [...view[axis], each.name] }) }));
  return shelf(name, `Add to ${axis}`, choices, view[axis].map((dimension) => dimensionChip(dimension, axis, otherAxis, view, table, change)));
}

function dimensionChip(dimension, axis, otherAxis, view, table, change) {
  const name = table.dimensionTitle(dimension);
  const without = { ...view, [axis]: view[axis].filter((each) => each !== dimension) };
  const [finer, coarser] = ['finer', 'coarser'].map((direction) => step(view, table, dimension, direction));
  const choices = () => [
    { text: `Move to ${otherAxis}`, choose: () => change({ ...without, [otherAxis]: [...view[otherAxis], dimension] }) },
    dimension !== view[axis][0] && { text: 'Move to the front', choose: () => change({ ...view, [axis]: inFront(view[axis], dimension) }) },
  ];
  return h('div.chip', {},
    menuButton(name, `${name}: options`, 'face', choices),
    coarser && signButton('↑', `Roll up to ${table.dimensionTitle(coarser)}`, () => change(rolledUp(view, table, dimension))),
    finer && signButton('↓', `Drill down to ${table.dimensionTitle(finer)}`, () => change(swapped(view, dimension, finer))),
    signButton('×', `Remove ${name}`, () => change(without)));
}

function comparison(view, table, possible, change) {
  const options = [['', 'Nothing'], ...[...units(table)].map(([unit, period]) => [unit, `A ${period} earlier`])];
  return [
    field('Compare with', select(options, view.compare, (unit) => change({ ...view, compare: unit || undefined }), { key: 'compare' })),
    view.compare && !possible && h('p.warning', {}, 'To compare, filter by date or show a period such as Year.'),
  ];
}
