// Loaded before the Worker under test, so as to see the memory of each WebAssembly instance.
export const instances = [];
export const memories = [];

WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...parameters) {
    super(...parameters);
    instances.push(this);
    memories.push(this.exports.memory);
  }
};
