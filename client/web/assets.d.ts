// What the bundler turns into modules.
declare module "*.css";
declare module "*.rules" {
  const text: string;
  export default text;
}
