/** The module, gzipped and then in base64. The build writes packed.js. */
export declare const packed: string;
