/** An option of a list that is left to the browser. `isInitial` chooses it until the user chooses another. */
export function Option({ value, isInitial, label }: { value: string | number; isInitial: boolean; label: string }) {
  return (
    <option value={value} {...{ defaultSelected: isInitial }}>
      {label}
    </option>
  );
}
