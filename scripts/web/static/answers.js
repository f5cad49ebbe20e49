// What the server sends, beside the board's own types.

/** @import { Deed, Ending, Rules, State, Step, Turn } from "../../../analysis/coaching/board/types.js" */

/** @typedef {{file?: string, animals?: string, trees?: string, settings?: Record<string, unknown>}} RulesChoice */
/** @typedef {Deed & {label: string, move: unknown, more?: unknown, to_rock?: number}} Choice */
/** @typedef {Turn & {standing: string, reason: string, low: number, high: number, move: unknown}} AdvisedTurn */
/** @typedef {{turns: AdvisedTurn[], verdict: string, bust_chance?: number | null, warnings?: string[]}} Advice */

/**
 * @typedef {object} Decision
 * @property {string} kind
 * @property {string} prompt
 * @property {number | null} bust_chance
 * @property {Record<string, number>} budgets
 * @property {Choice[]} choices
 */

/**
 * @typedef {object} Play
 * @property {string} path
 * @property {number} seat
 * @property {string} version
 * @property {"yours" | "bots" | "over"} status
 * @property {boolean} can_undo
 * @property {string[]} strategies
 * @property {Rules} rules
 * @property {Ending | null} ending
 * @property {string[]} warnings
 * @property {number} first
 * @property {Step[]} steps
 * @property {Decision | null} decision
 * @property {{top: string[], deck: string[], discards: string[]}} deck
 * @property {string} command
 */

/** @typedef {{path: string, modified: number, strategies: string[], round: number, over: boolean, playable: boolean, rules: string}} SavedGame */

/**
 * @typedef {object} Home
 * @property {{name: string, text: string, kind: string}[]} rivals
 * @property {{file: string, text: string}[]} rules
 * @property {SavedGame[]} games
 * @property {{path: string, modified: number}[]} positions
 * @property {{path: string, modified: number, games: number, tables: string[], allowed: boolean}[]} runs
 * @property {{id: string, name: string, state: string}[]} what_ifs
 */

/**
 * @typedef {object} Option
 * @property {string} key
 * @property {string} title
 * @property {string} text
 * @property {string} kind
 * @property {unknown} value
 * @property {number} [low]
 * @property {number} [high]
 * @property {string[]} [choices]
 */

/** @typedef {{id: string, state: string, doing: string, fraction: number | null, error: string | null, result: any}} Job */

/** A position file's keys. Any may be left out. @typedef {Record<string, any> & {seats: Record<string, any>[]}} Position */
/** @typedef {{position: Position, choice: RulesChoice, rules: Rules, board: State, assumed: string[], toml: string}} Checked */

/** It builds its element. `leaving` is aborted when another takes its place. @typedef {(address: URLSearchParams, leaving: AbortSignal) => Promise<Element>} Screen */

export {};
