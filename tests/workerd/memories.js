// Loaded before the Worker under test, so as to see the memory of each WebAssembly instance.
export const memories = [];

WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...parameters) {
    super(...parameters);
    memories.push(this.exports.memory);
  }
};
