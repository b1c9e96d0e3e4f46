// Names in Cache Storage. They hold the site's path, as one origin may serve several copies.

const site = new URL(".", location.href).pathname;

export const CACHE_PREFIX = `photofinish ${site} `;
export const SHELL_CACHE = `${CACHE_PREFIX}${ASSETS} shell`;
export const ENGINE_CACHE = `${CACHE_PREFIX}${ASSETS} engine`;
