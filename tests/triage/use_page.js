// Uses the page that Reports.ThePageWorksInChromium writes, and leaves what went wrong on the body.
(async () => {
  const find = (selector) => document.querySelector(selector);
  const count = (selector) => document.querySelectorAll(selector).length;
  const broken = [];
  const check = (name, holds) => holds || broken.push(name);
  const follow = (link) => new Promise((resolve) => {
    addEventListener('hashchange', resolve, {once: true});
    link.click();
  });
  const enter = (selector, value) => {
    find(selector).value = value;
    find(selector).dispatchEvent(new Event('input'));
  };
  const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
  const markup = '<' + '/script><img src=x onerror=';
  try {
    check('news comes first', find('section').id === 'news' && find('#news summary').textContent === 'Regressions (1)');
    check('the title is text', find('h1').textContent === '<i>T');
    check('the device is text', find('#device-table').textContent.includes(markup));
    check('features', /^Pipes\|claimed; works in a sample \(1 of \d+ tests\)\|claimed; refused$/.test(
        [...document.querySelectorAll('#feature-table tbody tr > *')].map((cell) => cell.textContent).join('|')));

    check('a red run opens on its failures', count('#matrix tbody tr') === 1 && find('#show').value === 'not as expected');
    enter('#test-search', '');
    check('a page of rows', count('#matrix tbody tr') === 50);
    find('#next').click();
    check('the next page', count('#matrix tbody tr') === 12);
    enter('#test-search', 'MATH.*f32');
    check('search', count('#matrix tbody tr') === 1 && find('#matrix tbody th').textContent === 'Math.sin_f32');
    enter('#test-search', '');
    enter('#show', 'devices disagree');
    check('filter', count('#matrix tbody tr') === 1 && find('#matrix tbody th').textContent === 'Pipes.read');
    enter('#show', 'every test');

    check('one tab stop', count('#matrix [tabindex="0"]') === 1);
    find('#matrix [tabindex="0"]').focus();
    press('ArrowDown');
    press('ArrowRight');
    const cell = document.activeElement;
    check('arrow keys', cell.getAttribute('aria-label') === 'Pipes.read on odd<b>&#name: failed');
    check('a failure has a shape of its own', cell.textContent !== find('#matrix a').textContent);
    await follow(cell);
    check('the link opens the cell', find('#cell').open && find('#replay').textContent === 'clexact --again');
    check('the build log is text', find('#details').textContent.startsWith(markup));

    await follow(find('#matrix a'));
    await follow(find('#cell a'));
    const lines = Chart.getChart('plot').data.datasets;
    check('the plot', !find('#cell').open && lines.map((line) => line.label).join() === 'card,odd<b>&#name,bound, 4 ulp');
    check('its points', lines[0].data.join() === '0.5,2' && lines[1].data[1] > 4);
    check('no colour is needed', lines[0].pointStyle !== lines[1].pointStyle);

    check('no markup got in', count('img, b, i') === 0 && !window.injected);
    check('nothing is fetched', count('[src], link') === 0 && performance.getEntriesByType('resource').length === 0);
  } catch (error) {
    broken.push(String(error));
  }
  document.body.dataset.checks = broken.join('; ') || 'all held';
})();
