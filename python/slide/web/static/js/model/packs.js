// What the page asks of a pack.

/** A pack of one is shown as a single puzzle: it has no bar, no list and no numbers. */
export const hasSeveral = (pack) => pack?.levels.length > 1;
