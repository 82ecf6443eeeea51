// Text for people, marked as in Python: a literal whole sentence that names its values in braces.
// The page carries the translations that scripts need.

const translations = JSON.parse(document.documentElement.dataset.messages ?? "{}");

export const _ = (message, values = {}) => (translations[message] ?? message).replace(/\{(\w+)\}/g, (braces, name) => values[name]);
