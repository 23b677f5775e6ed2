/** Scratch: each lane's own stack. */
export const PRIVATE_ADDRESS_SPACE = 5;
