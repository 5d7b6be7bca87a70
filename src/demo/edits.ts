import type { DemoPage } from './pages.js';

type Pages = Map<string, DemoPage>;

/** What the shop does to its site between two visits. */
export interface Round {
  readonly title: string;
  readonly detail: string;
  apply(pages: Pages): void;
}

function replace(pages: Pages, path: string, before: string, after: string): void {
  const page = pages.get(path) as DemoPage;
  page.body = page.body.replace(before, () => after);
}

/** The levels move in every round of edits, a price in one, and most pages never. */
export const ROUNDS: readonly Round[] = [
  {
    title: 'Revisit: nothing was edited',
    detail: 'But on every page the ad, the menu, the popular picks and the view count are different.',
    apply: () => {},
  },
  {
    title: 'Revisit: three pages were edited',
    detail: 'A price, a river level and a deadline, amid the same noise.',
    apply(pages): void {
      replace(pages, '/gear/reed-carbon-paddle', '$219', '$189');
      replace(pages, '/levels', '0.82 m', '1.04 m');
      replace(pages, '/returns', '30 days', '14 days');
    },
  },
  {
    title: 'Revisit: one page came, one went, and the river rose again',
    detail: 'The page that went still answers 200, and shows "Page not found".',
    apply(pages): void {
      replace(pages, '/levels', '1.04 m', '1.37 m');
      pages.delete('/routes/cold-beck');
      pages.set('/routes/fen-cut', {
        title: 'Fen Cut',
        body: '<p>A run of 9 km at grade 1, starting from the pumping station.</p>',
      });
      replace(pages, '/routes', '<a href="/routes/cold-beck">Cold Beck</a>', '<a href="/routes/fen-cut">Fen Cut</a>');
    },
  },
];

/** One of the edits that go on after the rounds. */
export function drift(pages: Pages, step: number): void {
  const levelAt = (at: number): string => `${(1.37 + 0.3 * Math.sin(at / 2)).toFixed(2)} m`;
  const priceAt = (at: number): string => `$${189 - 5 * (Math.floor(at / 4) % 7)}`;
  replace(pages, '/levels', levelAt(step - 1), levelAt(step));
  replace(pages, '/gear/reed-carbon-paddle', priceAt(step - 1), priceAt(step));
}
