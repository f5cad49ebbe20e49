// The data that table_view.py sends, and what the board is asked to draw. Seats count from 1.

/** @typedef {"sun" | "water" | "plant" | "wind" | "flower"} Yield */
/** @typedef {"trees" | "fire" | "flowers"} Route */
/** @typedef {Partial<Record<Yield, number>>} Yields */

/**
 * @typedef {object} Piece
 * @property {string} name
 * @property {number} cost
 * @property {Yields} yields
 * @property {string[]} tags
 * @property {string} ability
 * @property {string} ability_text
 */

/** @typedef {Piece & {level: string, symbol: string, copies: number}} Animal */
/** @typedef {Piece & {stock: number}} Tree */

/**
 * @typedef {object} Rules
 * @property {string} summary
 * @property {number} players
 * @property {Animal[]} animals
 * @property {Tree[]} trees
 * @property {{goals: Record<Route, number>, bust_limit: number, ability: string, ability_text: string}[]} seats
 * @property {string[]} rocks
 * @property {{cell: string, bonus: string | null, amount: number, text: string}[]} cells
 * @property {{line: string, cells: string[], yields: Yields, text: string}[]} lines
 * @property {number} market_width
 * @property {number} circle_capacity
 * @property {number[]} fire_values
 * @property {Record<string, {title: string, text: string}>} glossary
 */

/**
 * @typedef {object} Seat
 * @property {number} seat
 * @property {Record<Route, number>} scores
 * @property {Record<Yield, number>} totals
 * @property {Record<Route, number>} tiles
 * @property {number} loneliness
 * @property {boolean} busted
 * @property {number} fire
 * @property {number} fragments
 * @property {number} rock
 * @property {number} deck
 * @property {number} discard
 * @property {number} varans
 * @property {Record<string, string>} forest
 * @property {{card: string, fate: string}[]} drawn
 * @property {boolean} hidden
 * @property {boolean} threatened
 * @property {number} new_varans
 */

/**
 * @typedef {object} State
 * @property {number} round
 * @property {number} sacred_tree
 * @property {string} phase
 * @property {number | null} turn
 * @property {number[]} circle
 * @property {number} heat
 * @property {string[]} market
 * @property {string[]} [shelf] The market as it was last filled, so that its cards keep their places.
 * @property {number[]} stacks
 * @property {Record<string, number>} tree_stock
 * @property {number} fragment_stock
 * @property {number} varan_stock
 * @property {number[]} winners
 * @property {Seat[]} seats
 */

/**
 * @typedef {object} Deed
 * @property {string} verb
 * @property {string[]} [cards]
 * @property {number[]} [fire]
 * @property {number} [rocks]
 * @property {number} [victim]
 * @property {string} [tile]
 * @property {string} [tree]
 * @property {string} [cell]
 * @property {boolean} [bonus]
 */

/**
 * @typedef {object} Step As it is sent, its board and seats hold only what changed. `unfolded` fills in the rest.
 * @property {string} kind
 * @property {number} round
 * @property {number | null} seat
 * @property {string} caption
 * @property {number | null} event
 * @property {Deed | null} did
 * @property {State} board
 * @property {Partial<Seat>[]} seats
 * @property {number | null} [can_try]
 */

/** @typedef {{winners: number[], conditions: string[][], text: string[]}} Ending */
/** @typedef {{text: string, win_rate: number, steps: Step[]}} Turn */
/** @typedef {{seat: number, round: number, step: number, cost: number, played: Turn, better: Turn}} Mistake */

/**
 * @typedef {object} Game
 * @property {Rules} rules
 * @property {string[]} strategies
 * @property {Step[]} steps
 * @property {Ending | null} ending
 * @property {{event: number, chances: number[]}[]} chances
 * @property {string[]} [warnings]
 */

/** @typedef {{label: string, act: () => unknown, isQuiet?: boolean}} Offer A piece that can be clicked. */
/** @typedef {{key: string, kind: string, label: string, tree?: string}} Mark A badge on a piece. */

/**
 * @typedef {object} Scene
 * @property {Rules} rules
 * @property {State} board
 * @property {string[]} names
 * @property {State} [before] The board a step earlier. What differs is lit.
 * @property {number | null} [active] The seat that acts.
 * @property {number} [you]
 * @property {number[]} [chances]
 * @property {Ending | null} [ending]
 * @property {number | null} [bustChance] Of the active seat.
 * @property {Map<string, Offer>} [offers] By the pieces' keys.
 * @property {boolean} [isChoosing] Dims what is not offered.
 * @property {Mark[]} [marks]
 * @property {string} [below] What a narrow screen has under the board.
 * @property {string} [pane] The part of the table that a narrow screen should turn to.
 */

export {};
