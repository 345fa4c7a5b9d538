// The empty, loading and error states of a screen.
import { button, h } from './dom.js';

const TOAST_MILLIS = 6000;

export function notice(title, text, ...actions) {
  return h('div.notice', {}, h('strong', {}, title), text && h('p', {}, text), h('div.actions', {}, actions));
}

export function failure(error, retry) {
  return h('div.notice.failure', { role: 'alert' },
    h('strong', {}, 'That did not work'), h('p', {}, error.message), retry && button('Try again', retry));
}

export function loading(text = 'Loading', ...actions) {
  return h('div.notice.loading', { role: 'status' }, h('span.spinner'), h('p', {}, text), actions);
}

export function warningList(warnings) {
  return warnings.map((warning) => h('p.warning', {}, warning));
}

export function toast(text) {
  const message = h('p', {}, text);
  document.getElementById('toast').replaceChildren(message);
  setTimeout(() => message.remove(), TOAST_MILLIS);
}

/** An action whose failure is told in a toast. */
export function telling(action) {
  return (event) => action(event).catch((error) => error.name === 'AbortError' || toast(error.message));
}
