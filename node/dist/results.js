// What the ops give back. The tests compile recorded and live results against these types.
// An absent field is false, empty or not known.
export {};
