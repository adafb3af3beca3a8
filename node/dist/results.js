// What the ops give back, around the data that is generated from the host's own types.
// An absent field is false, empty or not known.
export {};
