// Moving and sizing tiles, by dragging their handles or with the arrow keys on them.
import { signButton } from '../ui/dom.js';
import { GRID_COLUMNS } from './tile.js';

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function arrangeable(tile, grid, onMoved) {
  const { element, stored } = tile;
  // The other tiles are moved instead, since one that left the document would lose the focus.
  const pass = (other) => {
    const tiles = [...grid.children];
    const [from, to] = [element, other].map((each) => tiles.indexOf(each));
    if (to < 0) return;
    if (to > from) element.before(...tiles.slice(from + 1, to + 1));
    else element.after(...tiles.slice(to, from));
    onMoved();
  };
  const startMove = () => {
    let passed;
    return ({ clientX, clientY }) => {
      const under = document.elementFromPoint(clientX, clientY)?.closest('.tile');
      if (under && under !== element && under !== passed) pass(under);
      passed = under;
    };
  };
  const startResize = (start) => {
    const { width, height } = stored;
    const [column, row] = [grid.clientWidth / GRID_COLUMNS, element.offsetHeight / height];
    return ({ pageX, pageY }) => tile.resize(width + (pageX - start.pageX) / column, height + (pageY - start.pageY) / row);
  };
  tile.header.prepend(handle('mover', 'Move: drag, or use the arrow keys', element, startMove,
    (x, y) => pass(x + y < 0 ? element.previousElementSibling : element.nextElementSibling)));
  element.append(handle('sizer', 'Resize: drag, or use the arrow keys', element, startResize,
    (x, y) => tile.resize(stored.width + x, stored.height + y)));
}

/** `start` takes the event that begins a drag, and gives the listener for the rest of it. */
function handle(look, name, element, start, onArrow) {
  const grip = signButton('', name, () => {});
  grip.classList.add(look);
  grip.addEventListener('keydown', (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    onArrow(...ARROWS[event.key]);
  });
  grip.addEventListener('pointerdown', (event) => {
    const drag = new AbortController();
    const end = () => {
      drag.abort();
      element.classList.remove('dragged');
    };
    element.classList.add('dragged');
    grip.setPointerCapture(event.pointerId);
    grip.addEventListener('pointermove', start(event), { signal: drag.signal });
    grip.addEventListener('lostpointercapture', end, { signal: drag.signal });
  });
  return grip;
}
