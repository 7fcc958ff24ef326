// A line of actions, so that keys and clicks take effect in their order, however long each has to wait.

interface Turn {
  isDue(): boolean;
  begin(): void;
}

let line: Turn[] = [];

export const isAnyWaiting = () => line.length > 0;

/** Begins the actions whose turn has come. Call it whenever one may have. */
export function advance() {
  while (line[0]?.isDue()) {
    const [first, ...later] = line;
    line = []; // whatever `first` puts in line goes before the later ones
    first.begin();
    line.push(...later);
  }
}

/** Begins an action once those before it have begun and it is due, which may be at once. */
export function inTurn<T>(isDue: () => boolean, action: () => T | Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    function begin() {
      try {
        resolve(action());
      } catch (error) {
        reject(error);
      }
    }
    line.push({ isDue, begin });
    advance();
  });
}
