// How a bundle looks in Pi's terminal: its best files when collapsed, and all of it when expanded.
"use strict";

/** @import { MessageRenderer, Theme, ToolDefinition } from "@earendil-works/pi-coding-agent" */
/** @typedef {{ result: ToolDefinition["renderResult"], message: MessageRenderer }} Views */

/**
 * @param {new (text: string, paddingX: number, paddingY: number) => NonNullable<ReturnType<MessageRenderer>>} Text
 *   Pi's own component, which only its loader can import.
 * @returns {Views}
 */
function views(Text) {
  /**
   * @param {{ content: string | { type: string, text?: string }[], details?: any }} bundle
   * @param {boolean} isExpanded
   * @param {Theme} theme
   */
  const shown = ({ content, details }, isExpanded, theme) => {
    const whole = typeof content === "string" ? content : content.map((part) => part.text ?? "").join("");
    return theme.fg("toolOutput", (!isExpanded && details?.summary) || whole);
  };
  return {
    result: (result, { expanded }, theme) => new Text(shown(result, expanded, theme), 0, 0),
    message(message, { expanded }, theme) {
      const heading = theme.fg("dim", "Source added for this task (/project-map bundles off ends that)");
      return new Text(`${heading}\n${shown(message, expanded, theme)}`, 1, 0);
    },
  };
}

module.exports = { views };
