/** Sets a member, and gives the function that puts the earlier one back. */
export function replace(holder: object, name: string, value: unknown): () => void {
  const earlier = Reflect.getOwnPropertyDescriptor(holder, name);
  Reflect.set(holder, name, value);
  return () => void (earlier ? Reflect.set(holder, name, earlier.value) : Reflect.deleteProperty(holder, name));
}
