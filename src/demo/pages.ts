/** A page of the demo site. Its body is HTML, from this file alone. */
export interface DemoPage {
  title: string;
  body: string;
}

const p = (text: string): string => `<p>${text}</p>`;
const link = (path: string, text: string): string => `<a href="${path}">${text}</a>`;
const list = (items: readonly string[], tag = 'ul'): string =>
  `<${tag}>${items.map((item) => `<li>${item}</li>`).join('')}</${tag}>`;
const row = (cells: string[], tag: string): string =>
  `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join('')}</tr>`;
const table = (...rows: string[][]): string =>
  `<table>${rows.map((cells, index) => row(cells, index === 0 ? 'th' : 'td')).join('')}</table>`;
const slug = (title: string): string => title.toLowerCase().replace(/[^a-z\d]+/g, '-');

/** Name, price, weight, and what it is good for. */
const GEAR = [
  [
    'Heron 14 Kayak',
    1190,
    '24 kg',
    'A day tourer that tracks straight in a crosswind and still turns inside a narrow creek.',
  ],
  ['Dipper 9 Kayak', 740, '17 kg', 'Short and forgiving, with enough rocker for weirs and easy rapids.'],
  ['Otter 16 Canoe', 1480, '31 kg', 'Carries two paddlers and a week of food, and stays calm when the dog stands up.'],
  ['Alder Packraft', 620, '2.9 kg', 'Rolls up to the size of a sleeping bag, for trips that begin with a walk.'],
  ['Reed Carbon Paddle', 219, '680 g', 'A low-angle blade on a two-piece shaft, light enough for a long day.'],
  ['Ash Canoe Paddle', 89, '720 g', 'Cut from one plank and oiled, with a beavertail blade for deep water.'],
  ['Eddy Buoyancy Vest', 119, '850 g', 'Cut high at the back to clear a seat, with a pocket that fits a radio.'],
  ['Riffle Helmet', 79, '480 g', 'Covers the temples and drains quickly after a roll.'],
  ['Thaw Drysuit', 690, '1.6 kg', 'Three breathable layers and latex seals, for water that was snow last week.'],
  ['Spray Deck', 64, '410 g', 'Neoprene with a reinforced rim and a grab loop that gloves can find.'],
  ['Dry Bag 20', 24, '190 g', 'A welded roll-top bag that slides into a stern hatch.'],
  ['Barrel 60', 72, '3.1 kg', 'Keeps water and wildlife out of the food, and takes a carrying harness.'],
  ['Throw Line 18', 45, '520 g', 'Eighteen metres of floating rope in a bag that repacks in a minute.'],
  ['Bilge Pump', 29, '340 g', 'Empties a flooded cockpit in about three minutes, and floats if dropped.'],
  ['Portage Trolley', 98, '3.8 kg', 'Folds flat and rolls over towpaths on tyres that cannot puncture.'],
  ['Map Case', 19, '80 g', 'Clips to the deck lines and keeps a folded sheet readable in the rain.'],
  ['Deck Light', 34, '120 g', 'An all-round white light that runs for forty hours on a charge.'],
  ['Repair Kit', 27, '260 g', 'Patches, tape and a spare valve for mending a hull on the bank.'],
] as const;

/** River, length, grade, where it starts, and what to watch for. */
const ROUTES = [
  ['Upper Sedge', 14, 2, 'the old ford', 'A low footbridge at the halfway point must be portaged in high water.'],
  ['Lower Sedge', 22, 1, 'the mill pool', 'The last three kilometres are tidal, so leave on the ebb.'],
  ['Withy Brook', 8, 1, 'the village green', 'Fallen willows are common after a storm.'],
  ['Slate Gorge', 6, 3, 'the quarry bridge', 'Scout the second drop from the left bank.'],
  ['Marl Canal', 31, 1, 'the top lock', 'There are nine locks, and each has a landing stage.'],
  ['Teal Mere', 11, 1, 'the north jetty', 'The reed beds are closed while birds are nesting.'],
  ['Long Reach', 27, 2, 'the ferry steps', 'Barges have the right of way in the marked channel.'],
  ['Cold Beck', 5, 3, 'the sheepfold', 'It runs only for a day or two after heavy rain.'],
] as const;

const GUIDES = [
  [
    'Choosing a first boat',
    'Pick the boat for the water nearest your home, not for the trip of a lifetime.',
    ['Measure the place where it will be kept.', 'Lift it onto a car by yourself.', 'Paddle it for at least an hour.'],
  ],
  [
    'Reading a river',
    'The surface tells you what lies beneath it, once you know its few shapes.',
    ['Follow a smooth V that points downstream.', 'Avoid a V that points at you.', 'Rest in the eddy behind a rock.'],
  ],
  [
    'Dressing for cold water',
    'Dress for the temperature of the water, however warm the air may be.',
    ['Start with wool next to the skin.', 'Seal it in with a drysuit.', 'Cover your head and hands.'],
  ],
  [
    'Packing a canoe',
    'A level boat is quicker and steadier than one that is heavy at either end.',
    ['Put the heaviest bag in the middle.', 'Keep the load below the gunwales.', 'Tie everything in.'],
  ],
  [
    'Caring for a drysuit',
    'Seals and zips wear out long before the cloth does, and both last longer when clean.',
    ['Rinse the suit in fresh water.', 'Wax the zip.', 'Hang it up away from sunlight.'],
  ],
] as const;

/** The site of Millrace, an imaginary shop for river paddlers, by path. */
export function demoPages(): Map<string, DemoPage> {
  const pages = new Map<string, DemoPage>();
  /** Returns a link to the page. */
  const add = (path: string, title: string, ...parts: string[]): string => {
    pages.set(path, { title, body: parts.join('') });
    return link(path, title);
  };
  const returns = p(`Covered by our ${link('/returns', 'returns policy')}.`);
  const gear = GEAR.map(([title, price, weight, pitch]) => {
    const facts = table(['Price', 'Weight', 'Availability'], [`$${price}`, weight, 'In stock']);
    return add(`/gear/${slug(title)}`, title, p(pitch), facts, returns);
  });
  const levels = p(`Check the ${link('/levels', 'river levels')} before you set out.`);
  const routes = ROUTES.map(([title, length, grade, start, hazard]) => {
    const lead = p(`A run of ${length} km at grade ${grade}, starting from ${start}.`);
    return add(`/routes/${slug(title)}`, title, lead, '<h2>Watch for</h2>', p(hazard), levels);
  });
  const guides = GUIDES.map(([title, lead, steps]) => add(`/guides/${slug(title)}`, title, p(lead), list(steps, 'ol')));
  add(
    '/',
    'Boats, gear and routes for moving water',
    p('Millrace has fitted out river trips from the same boathouse for years.'),
    p(`Browse the ${link('/gear', 'gear')}, find a ${link('/routes', 'route')} or read a ${link('/guides', 'guide')}.`),
  );
  add('/gear', 'Gear', p('Everything here has spent a season on our own hire fleet.'), list(gear));
  add('/routes', 'Routes', p('Day trips within an hour of the boathouse.'), list(routes));
  add('/guides', 'Guides', p('Short answers to the questions that we hear most.'), list(guides));
  const gauges = table(
    ['River', 'Level'],
    ['Upper Sedge', '0.82 m'],
    ['Slate Gorge', '1.10 m'],
    ['Long Reach', '2.35 m'],
  );
  add('/levels', 'River levels', p('Gauge readings at the usual starting points.'), gauges);
  const rates = table(['Boat', 'A day', 'A week'], ['Kayak', '$35', '$160'], ['Canoe', '$55', '$240']);
  add('/hire', 'Boat hire', p('Hire includes a paddle, a vest and a lift back to the boathouse.'), rates);
  add(
    '/shipping',
    'Shipping',
    p('Small orders leave within two working days. Boats travel on our own trailer, and we ring ahead to agree a day.'),
  );
  add(
    '/returns',
    'Returns',
    p('You may return unused gear within 30 days of delivery for a full refund. Boats must come back unscratched.'),
  );
  add(
    '/about',
    'About Millrace',
    p('Millrace is an imaginary shop. It exists so that freshet has something to crawl.'),
  );
  return pages;
}
