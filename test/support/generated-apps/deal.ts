import { EDITS } from './edits.js';
import { NOISES } from './noise.js';
import { shuffled } from './rounds.js';

/** Gives each channel the least used of the choices that fit it, so that one round has them all. */
function dealer(choices, seed) {
  const uses = new Map(choices.map((choice) => [choice, 0]));
  return ({ name, traits }) => {
    const fitting = choices.filter(({ needs }) => !needs || traits.includes(needs));
    const [choice] = shuffled(fitting, seed, name).sort((a, b) => uses.get(a) - uses.get(b));
    uses.set(choice, uses.get(choice) + 1);
    return choice;
  };
}

/** One channel with its noise and its edit. Setting `isEdited` makes the edit. */
class GeneratedPage {
  isEdited = false;
  /** How many passes have begun since the first crawl. */
  revisits = 0;
  /** The id of each write that the server has got. */
  writes = [];

  constructor(seed, channel, noise, edit, file) {
    Object.assign(this, { channel, noise, edit });
    const words = channel.name.replaceAll('-', ' ');
    this.label = `seed ${seed}, channel ${channel.name}, noise "${noise.name}", edit "${edit.name}"`;
    this.at = `/${channel.name}/`;
    this.path = this.at + file;
    this.title = `The ${words} shop`;
    // A page with little prose is watched for longer, which would hide a load that ends too early.
    this.intro = `Welcome to the ${words} shop, which stands where the river meets the old road. It has served walkers and rowers for many years, and whoever asks at the counter for ${words} is shown the way to the ferry and the mill.`;
  }

  fact() {
    return this.edit.facts[Number(this.isEdited)];
  }

  data() {
    return { ...this.noise.fields?.(), text: this.fact(), ...this.edit.fields?.(this.isEdited, this.at) };
  }
}

/**
 * A page for each channel, in a seeded order, as the `file` of a folder of its own. Without a file, the last part of a
 * page's URL recurs in its requests, so a crawl takes the pages' requests for one endpoint and applies one's lessons to all.
 */
export function dealPages(channels, seed, file = '') {
  const [noiseFor, editFor] = [dealer(NOISES, seed), dealer(EDITS, seed)];
  return shuffled(channels, seed).map((channel) => {
    const edit = channel.facts ? { name: "the channel's own", facts: channel.facts } : editFor(channel);
    return new GeneratedPage(seed, channel, noiseFor(channel), edit, file);
  });
}
