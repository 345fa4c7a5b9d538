// Starting, stopping and watching wide tables.
import { call } from '../api.js';
import { button, fill, h, listTable } from '../ui/dom.js';
import { failure, notice, telling } from '../ui/states.js';
import { newWideTable } from './wide-table-form.js';

const WATCH_MILLIS = 2000;
const HALTED = ['stopped', 'failed'];

export async function wideTablesScreen({ signal }) {
  const list = h('div.stack');
  const run = (verb, name) => telling(async () => {
    await call(`wide-tables/${verb}`, { name });
    await load();
  });
  const row = ({ name, state, lag, last_error: error, last_error_at: errorAt }) => [
    name,
    h('span.badge', { 'data-state': state }, state),
    lag === null ? '–' : `${Math.round(lag).toLocaleString()} s`,
    h('span.problem', {}, errorAt ? `${errorAt.slice(0, 19)}: ${error}` : error),
    HALTED.includes(state) ? button('Start', run('start', name), '', { key: name }) : button('Stop', run('stop', name), '', { key: name }),
  ];
  const load = async () => {
    const { tables, alarms } = await call('wide-tables/list', {}, signal);
    fill(list,
      tables.length
        ? listTable(['Name', 'State', 'Lag', 'Last error', ''], tables.map(row))
        : notice('No wide tables', "A wide table joins a MySQL source's tables into one, and keeps it current as they change."),
      alarms.length > 0 && [
        h('h2', {}, 'Alarms'),
        listTable(['Raised', 'Table', 'Kind', 'Message'], alarms.map((each) => [each.raised_at.slice(0, 19), each.name, each.kind, each.message])),
      ]);
  };
  const watch = () => setTimeout(() => signal.aborted || load().catch((error) => fill(list, failure(error))).then(watch), WATCH_MILLIS);
  await load();
  watch();
  return h('div.screen', {},
    h('div.toolbar', {}, h('h1', {}, 'Wide tables'), button('New wide table', telling(() => newWideTable(load)), 'primary')), list);
}
