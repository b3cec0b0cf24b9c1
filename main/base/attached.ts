/** State that one module keeps about an owner, made on first use and gone with the owner. */
export function attached<Owner extends object, T>(create: (owner: Owner) => T): (owner: Owner) => T {
  const values = new WeakMap<Owner, T>();
  return (owner) => {
    const value = values.get(owner) ?? create(owner);
    values.set(owner, value);
    return value;
  };
}
