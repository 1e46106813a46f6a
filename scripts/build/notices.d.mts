export const NOTICES: string;
export function npmPackages(files: string[]): object[];
export function notices(packages: object[]): string;
